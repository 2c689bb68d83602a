repo:
  namespace: sumfact
