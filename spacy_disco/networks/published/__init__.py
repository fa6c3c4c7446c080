"""The heads of Sun et al. (2022) and of Coavoux and Cohen (2019), as published."""
