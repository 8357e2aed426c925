from explorer.access.refusals import not_understood as not_understood
