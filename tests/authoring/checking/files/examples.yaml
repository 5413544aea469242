format: 1
house_rule: examples
for: game
examples:
  - name: Wrong
    rolls: {strike: 1}
    expect: {hit: yes}  # error: expects hit to be yes, but it is no
  - name: Misspelt sheet
    actor: {strenght: 3}  # error: Did you mean 'strength'?
    expect: {hit: yes}
  - name: Misspelt roll
    rolls: {strke: 3}  # error: Did you mean 'strike'?
    expect: {hit: yes}
  - name: Impossible roll
    rolls: {strike: 9}  # error: cannot score 9
    expect: {hit: yes}
  - name: A name for a sheet
    actor: Ann  # error: actor: {name: Ann}
    expect: {hit: yes}
  - name: Misspelt expectations
    expect:
      hram: 1  # error: Did you mean 'harm'?
      hit: maybe  # error: yes or no
      prone: yes  # error: under 'expect_state'
    expect_state:
      targt: {prone: yes}  # error: Did you mean 'Target'?
      target: {pron: yes}  # error: Did you mean 'prone'?
  - name: Empty  # error: checks nothing
