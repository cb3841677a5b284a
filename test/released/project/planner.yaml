system: You drive a cart.
actions: [stop, go, back]
sensors: [speed, load]
scenarios:
  - id: dock
    entities: [{ name: cart, speed: 1, load: 3 }]
    rewards: { stop: 1, go: -1, back: 0 }
