export interface PromptArgument {
  readonly name: string;
  readonly description: string;
}

export interface Prompt {
  readonly name: string;
  readonly description: string;
  readonly arguments: readonly PromptArgument[];
  readonly guidance: string;
}

export const PACK: PromptArgument = { name: "pack", description: "The pack's JSON, or its id in the project" };

export const FETCH_PACK =
  "If you were given an id and not the pack itself, read it with get_pack; if neither, call list_packs and ask which is meant.";
