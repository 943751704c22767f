import { analyzePack } from "../core/analysis/analyze.ts";
import type { Witness } from "../core/analysis/space/witness.ts";
import { ok, type Result } from "../core/diagnostic/result.ts";
import { stringify } from "../core/json/stringify.ts";
import type * as api from "./api.ts";
import { behind } from "./pack.ts";

function publicWitness({ facts, evidence, assumes }: Witness): api.Witness {
  return {
    factsJson: stringify(facts),
    evidence: { ...evidence } as api.Evidence,
    ...(assumes && { assumesJson: stringify(assumes) }),
  };
}

export function analysisOf(pack: object): Result<api.Analysis> {
  const opened = behind(pack);
  if (!opened.ok) return opened;
  const { exact, reason, dispositions, findings } = analyzePack(opened.value.evaluator.pack);
  return ok({
    exact,
    ...(reason && { reason }),
    dispositions: dispositions.map(({ disposition, handoffTarget, witness }) => ({
      disposition: disposition as api.Disposition,
      ...(handoffTarget && { handoffTarget }),
      witness: publicWitness(witness),
    })),
    findings: findings.map(({ kind, severity, pointer, message, witness }) => ({
      kind,
      severity,
      pointer,
      message,
      ...(witness && { witness: publicWitness(witness) }),
    })),
  });
}
