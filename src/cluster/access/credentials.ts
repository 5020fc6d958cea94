import { readToken, type Credential, type Login, type Plugin } from './login.ts';
import { runPlugin, type Issued, type LoginOptions } from './plugin.ts';

interface Run {
  result: Promise<Issued>;
  controller: AbortController;
  /** How many requests need it. It ends with the last of them. */
  waiting: number;
}

/** The credential of one user of one cluster, which every wait on them shares. */
export class Credentials {
  readonly #login: Login;
  #issued?: Issued;
  #run?: Run;

  constructor(login: Login) {
    this.#login = login;
  }

  async get(options: LoginOptions, signal: AbortSignal): Promise<Credential> {
    signal.throwIfAborted();
    const { plugin, tokenFile } = this.#login;
    if (tokenFile) return { ...this.#login, authorization: readToken(tokenFile) };
    if (!plugin) return this.#login;
    if (this.#issued && this.#issued.expiresAt > Date.now()) return this.#issued;
    return this.#join((this.#run ??= this.#start(plugin, options)), signal);
  }

  /** Drops a credential that the server refused. */
  refuse(credential: Credential): void {
    if (this.#issued === credential) this.#issued = undefined;
  }

  /** Whether asking again may give another credential. */
  get isRenewable(): boolean {
    return Boolean(this.#login.plugin ?? this.#login.tokenFile);
  }

  get isLoggingIn(): boolean {
    return this.#run !== undefined;
  }

  #start(plugin: Plugin, options: LoginOptions): Run {
    const controller = new AbortController();
    const result = runPlugin(plugin, options, controller.signal)
      .then((issued) => (this.#issued = issued))
      .finally(() => {
        if (this.#run?.controller === controller) this.#run = undefined;
      });
    return { result, controller, waiting: 0 };
  }

  #join(run: Run, signal: AbortSignal): Promise<Credential> {
    run.waiting++;
    return new Promise((resolve, reject) => {
      const leave = () => {
        reject(signal.reason as Error);
        if (--run.waiting > 0) return;
        this.#run = undefined;
        run.controller.abort();
      };
      signal.addEventListener('abort', leave);
      void run.result.finally(() => signal.removeEventListener('abort', leave)).then(resolve, reject);
    });
  }
}
