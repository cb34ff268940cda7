"""The command line, with a word list for its models and workers that die on cue.

Each interpreter that does any work notes its process in the folder named by NOTES.
"""

import os
import runpy
import signal
import time
from pathlib import Path

import plainsay.cli.options
from plainsay import ModelError
from plainsay.cli.main import main

NOTES = Path(os.environ["NOTES"])
word_list = runpy.run_path(str(Path(__file__).parents[1] / "cli" / "word_list_interpreter.py"))


class Mortal(word_list["WordListInterpreter"]):
    loaded = False

    def explain_many(self, texts, keep_going=False):
        if not self.loaded:
            self.loaded = True
            with (NOTES / "loads").open("a") as file:
                print(os.getpid(), file=file)
            # The job finishes only if two workers are at work together.
            while (NOTES / "die").exists() and len((NOTES / "loads").read_text().split()) < 2:
                time.sleep(0.1)
        return super().explain_many(map(self._watch, texts), keep_going)

    def _watch(self, text):
        if text == "Fail here." and (NOTES / "fail").exists():
            raise ModelError("The model is gone.")
        if text == "Die here." and (NOTES / "die").exists():
            (NOTES / "die").unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return text


plainsay.cli.options.build_interpreter = lambda settings: Mortal()
main()
