ruleset: larp
sides:
  watch: ../rosters/watch.tsv
  night folk: ../rosters/coterie.yaml
