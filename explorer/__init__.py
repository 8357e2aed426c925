"""The Django project: the catalog, the services, and the command, pages and API over them."""
