// What `bindings/web` exports. `packaging/site.sh` makes the module itself.

export default function load(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;

export class Backend {
  constructor(seed: number);
  ask(request: string): string;
  think(job: string): string;
}
