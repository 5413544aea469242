format: 2  # error: Install a newer tablelaw
house_rule: new
novelty: yes
