"""What the API server answers: whether a CRD is accepted, and what is stored of an object."""

# Whose answers these are, for CRDs and custom resources.
SERVER = "kube-apiserver 1.34"
