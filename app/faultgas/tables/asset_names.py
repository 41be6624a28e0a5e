DETAIL_PREFIX = "details."
