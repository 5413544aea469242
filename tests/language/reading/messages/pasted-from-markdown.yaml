# error below: Remove this line
```yaml
ruleset: game
```
