"""The spaCy components, and what training them needs."""
