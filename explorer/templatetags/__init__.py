"""Template tags that a template must `{% load %}`."""
