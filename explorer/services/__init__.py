"""One function a job: a typed request in, a typed result out, and no Django.

The command, the API and the pages only parse a request, call its service and present the result.
"""
