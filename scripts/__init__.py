"""What project.yml runs."""
