"""What the API server answers: whether a CRD is accepted, and what is stored of an object."""
