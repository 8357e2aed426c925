"""Recognises Kubernetes' own types, such as PodSpec, in a CRD, which no longer names them."""
