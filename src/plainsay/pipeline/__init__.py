"""From texts to results: the `Interpreter`, its options, and how it joins the stages."""
