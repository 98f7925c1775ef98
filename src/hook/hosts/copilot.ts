import { type Adapter, ifAny } from "./adapter.js";

export const copilot: Adapter = {
  contextOn: ["session-start", "post-tool"],
  showsMessages: false,
  asks: true,
  write({ deny, ask, context, input, output }, { event }) {
    if (event === "stop") return ifAny({ reason: deny }, { decision: "block" }) ?? {};
    return {
      ...(event === "pre-tool" &&
        ifAny({ permissionDecisionReason: deny ?? ask }, { permissionDecision: deny ? "deny" : "ask" })),
      modifiedArgs: input,
      modifiedResult: ifAny({ textResultForLlm: output }, { resultType: "success" }),
      additionalContext: context,
    };
  },
};
