export interface Platform {
  /** As it stands in the archive's name, and in Bun's `--target` after `bun-`. */
  readonly name: string;
  /** The npm package that holds Bun for it. */
  readonly runtime: string;
  readonly suffix: "" | ".exe";
  readonly archive: "tar.gz" | "zip";
}

export const PLATFORMS: readonly Platform[] = [
  { name: "darwin-arm64", runtime: "@oven/bun-darwin-aarch64", suffix: "", archive: "tar.gz" },
  { name: "darwin-x64", runtime: "@oven/bun-darwin-x64", suffix: "", archive: "tar.gz" },
  { name: "linux-arm64", runtime: "@oven/bun-linux-aarch64", suffix: "", archive: "tar.gz" },
  { name: "linux-x64", runtime: "@oven/bun-linux-x64", suffix: "", archive: "tar.gz" },
  { name: "linux-x64-musl", runtime: "@oven/bun-linux-x64-musl", suffix: "", archive: "tar.gz" },
  { name: "windows-x64", runtime: "@oven/bun-windows-x64", suffix: ".exe", archive: "zip" },
];

export const HOST = `${process.platform === "win32" ? "windows" : process.platform}-${process.arch}`;
