import { record, text, time } from '../../kubernetes/fields.ts';
import { shortened } from '../../text/words.ts';
import { ClusterError } from '../errors.ts';
import { bearer, type Credential, type Plugin } from './login.ts';

export interface LoginOptions {
  /** Gets what a login plugin writes for the user, such as an address to open. */
  onPrompt?: (text: string) => void;
  /** Whether a login plugin may use this process's terminal. */
  interactive?: boolean;
}

export interface Issued extends Credential {
  expiresAt: number;
}

const mostOutput = 1024 * 1024;

const failure = ({ command }: Plugin, problem: string) =>
  new ClusterError(`The login plugin "${command}" ${problem}`, { rejected: true });

function parse(plugin: Plugin, output: string): Issued {
  try {
    const { apiVersion, status } = record(JSON.parse(output));
    const { token, clientCertificateData, clientKeyData, expirationTimestamp } = record(status);
    const [cert, key] = [text(clientCertificateData) || undefined, text(clientKeyData) || undefined];
    if (apiVersion === plugin.apiVersion && (token || (cert && key))) {
      return {
        authorization: token ? bearer(text(token)) : undefined,
        cert,
        key,
        expiresAt: time(expirationTimestamp) || Infinity,
      };
    }
  } catch {
    // The parser's message would quote the output, which may hold a token.
  }
  throw failure(plugin, `did not print an ExecCredential of ${plugin.apiVersion} with a token or a certificate`);
}

/** Runs an exec plugin once. Aborting ends it and whatever it started. */
export async function runPlugin(plugin: Plugin, options: LoginOptions, signal: AbortSignal): Promise<Issued> {
  const { spawn } = await import('node:child_process');
  const { command, args, apiVersion, cluster, interactiveMode, installHint } = plugin;
  const interactive = options.interactive === true && interactiveMode !== 'Never';
  if (interactiveMode === 'Always' && !interactive)
    throw failure(plugin, 'needs a terminal (interactiveMode: Always). Run kubeready in one');
  signal.throwIfAborted();
  const info = JSON.stringify({ kind: 'ExecCredential', apiVersion, spec: { interactive, cluster } });
  const env: NodeJS.ProcessEnv = { ...process.env, ...plugin.env, KUBERNETES_EXEC_INFO: info };
  // A group of its own lets us end a script's children too, but would cut it off from the terminal.
  const detached = !options.interactive && process.platform !== 'win32';
  const child = spawn(command, args, {
    env,
    detached,
    windowsHide: true,
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'pipe'],
  });
  const stop = () => {
    try {
      if (child.pid) process.kill(detached ? -child.pid : child.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  };
  signal.addEventListener('abort', stop);
  process.once('exit', stop);

  let [output, said] = ['', ''];
  child.stdout
    .setEncoding('utf8')
    .on('data', (chunk: string) => (output.length > mostOutput ? stop() : (output += chunk)));
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    said = (said + chunk).slice(-2000);
    options.onPrompt?.(chunk);
  });
  let lingering: NodeJS.Timeout | undefined;
  try {
    const code = await new Promise<number | null>((resolve, reject) => {
      child.on('error', reject).on('close', resolve);
      // A browser that the plugin opened keeps the pipes open after it.
      child.on('exit', (exitCode) => (lingering = setTimeout(resolve, 200, exitCode)));
    });
    if (code === 0) return parse(plugin, output);
    const lastLine = said.trim().split('\n').at(-1);
    throw failure(
      plugin,
      `${code === null ? 'was killed' : `failed with exit code ${code}`}${lastLine && `: ${shortened(lastLine, 300)}`}`,
    );
  } catch (error) {
    if (error instanceof ClusterError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    const where = /[\\/]/.test(command) ? '' : ` on the PATH (${env.PATH ?? ''})`;
    throw failure(plugin, code === 'ENOENT' ? `was not found${where}. ${installHint}` : `cannot be run (${code})`);
  } finally {
    clearTimeout(lingering);
    signal.removeEventListener('abort', stop);
    process.off('exit', stop);
    child.stdout.destroy();
    child.stderr.destroy();
  }
}
