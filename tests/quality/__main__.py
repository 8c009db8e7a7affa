"""Measures Tacet's sound on your own folders of audio. The exit status is 1 if a goal is missed."""

import argparse
import os
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import comparison
import floors
import harm
import keep_music
import opinion
import pruning
import recognition
import removal
import snr_meter
import vocal
from context import Context

CHECKS = {
    "score": comparison.score,
    "peers": comparison.peer_scores,
    "dnsmos": opinion.dnsmos,
    "rates": comparison.rates,
    "profile": comparison.profile,
    "floors": floors.floors,
    "clean": harm.clean_speech,
    "onsets": harm.onsets,
    "vowels": harm.vowels,
    "music": harm.music,
    "depth": harm.depth,
    "hour": harm.hour,
    "soft": vocal.soft_frames,
    "expressive": vocal.expressive,
    "words": recognition.word_errors,
    "events": removal.events,
    "babble": removal.babble,
    "rooms": removal.rooms,
    "music-file": keep_music.in_a_file,
    "music-stream": keep_music.in_a_stream,
    "jingle": keep_music.jingle,
    "bed": keep_music.bed,
    "music-hiss": keep_music.hiss,
    "music-cost": keep_music.cost_to_speech,
    "music-off": keep_music.switched_off,
    "snr": snr_meter.snr_meter,
    "connections": pruning.connections,
    "economy": pruning.economy,
    "bursts": pruning.bursts,
    "budgets": pruning.budgets,
    "regrowth": pruning.regrowth,
    "paper": pruning.paper_rule,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python tests/quality",
        description=__doc__,
        epilog="checks:\n"
        + "\n".join(f"  {name:12} {check.__doc__}" for name, check in CHECKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("checks", nargs="+", choices=CHECKS, metavar="CHECK")
    for name in ("speech", "noise", "music", "sung", "events", "rooms", "expressive"):
        add(f"--{name}", type=Path, nargs="+", metavar="PATH", help="recordings, or folders")
    add("--steady", nargs="+", default=[], metavar="NAME", help="which of the noises are steady")
    add("--babble", default="cafe", metavar="NAME", help="which noise is babble [cafe]")
    add("--pairs", type=Path, nargs=2, metavar=("CLEAN", "NOISY"), help="score these, unmixed")
    add("--dnsmos", type=Path, metavar="FILE", help="the DNSMOS model, sig_bak_ovr.onnx")
    add("--with-peers", action="store_true", help="also rate the input and the peers by DNSMOS")
    add("--weights", type=Path, metavar="FILE", help="a model file")
    add("--preset", metavar="NAME", help="a built-in preset to start from")
    add("--set", action="append", default=[], metavar="CONTROL=VALUE", help="such as model=deep")
    add("--every", type=int, default=1, metavar="N", help="use every Nth item, for a quick look")
    add("--by-tag", action="store_true", help="also give each noise's scores")
    add("--update-floors", action="store_true", help="rewrite floors.csv; see the check `floors`")
    add("--build", type=Path, default=Path(__file__).parents[2] / "build", metavar="DIR")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    context = Context(args)
    for name in args.checks:
        print(f"{name}: {CHECKS[name].__doc__}", flush=True)
        CHECKS[name](context)
    print(f"{context.missed} missed")
    return 1 if context.missed else 0


raise SystemExit(main())
