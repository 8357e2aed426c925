"""The help of a parameter that holds files."""

from explorer.parameters.jobs import AS_FILES as AS_FILES
