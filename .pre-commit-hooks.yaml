- id: plainsay
  name: plainsay
  description: Finds figurative language, and says what it means.
  entry: plainsay check
  language: python
  additional_dependencies: [".[files]"]
  files: (?i)\.(md|markdown|mdx|rst|tex|html?|txt)$
  # Each process would load the models again.
  require_serial: true
