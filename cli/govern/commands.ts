import type { CommandTable } from "../argv/command.ts";

export const governCommands: CommandTable = {
  govern: { load: async () => (await import("./commands/serve.ts")).command },
  "govern check": { load: async () => (await import("./commands/check.ts")).command },
  "govern try": { load: async () => (await import("./commands/try.ts")).command },
  "govern replay": { load: async () => (await import("./commands/replay.ts")).command },
  "govern status": { load: async () => (await import("./commands/status.ts")).command },
  "govern pin": { load: async () => (await import("./commands/pin.ts")).command },
  "govern holds": { load: async () => (await import("./commands/holds.ts")).command },
  "govern approve": { load: async () => (await import("./commands/rule.ts")).approve },
  "govern reject": { load: async () => (await import("./commands/rule.ts")).reject },
};
