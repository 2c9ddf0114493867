repo:
  namespace: reprosparse
  api: v2.0
