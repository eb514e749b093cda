// Questions to the server, which alone knows the rules.

/**
 * @param {string} route
 * @param {unknown} question
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
async function post(route, question, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, signal };
  const response = await fetch(`api/${route}`, { ...request, body: JSON.stringify(question) }).catch(
    (error) => {
      throw signal?.aborted
        ? error
        : new Error("The server does not answer. Is symchess serve still running?");
    },
  );
  if (!response.ok) {
    /** @type {Failure} */
    const failure = await response.json().catch(() => ({ error: `The server answers ${response.status}.` }));
    throw new Error(failure.error);
  }
  return response;
}

/**
 * @template {keyof QuestionRoutes} R
 * @param {R} route
 * @param {QuestionRoutes[R]["request"]} question
 * @returns {Promise<QuestionRoutes[R]["answer"]>}
 */
export async function ask(route, question) {
  return (await post(route, question)).json();
}

/** Long work on the server, of which one runs at a time. */
export class Task {
  /** @type {AbortController | null} */
  #control = null;

  get isRunning() {
    return this.#control !== null;
  }

  stop() {
    this.#control?.abort();
    this.#control = null;
  }

  /**
   * Resolves to whether it ran to its end.
   * @template {keyof WorkRoutes} R
   * @param {R} route
   * @param {WorkRoutes[R]["request"]} question
   * @param {(news: WorkRoutes[R]["answer"]) => void} hear
   * @returns {Promise<boolean>}
   */
  async start(route, question, hear) {
    this.stop();
    const control = (this.#control = new AbortController());
    try {
      const reader = (await post(route, question, control.signal)).body
        ?.pipeThrough(new TextDecoderStream())
        .getReader();
      let rest = "";
      for (let part; (part = await reader?.read()) && !part.done;) {
        const lines = (rest + part.value).split("\n");
        rest = lines.pop() ?? "";
        for (const news of lines.map((line) => JSON.parse(line))) {
          if (news.error) throw new Error(news.error);
          if (!control.signal.aborted) hear(news);
        }
      }
      return !control.signal.aborted;
    } catch (error) {
      if (control.signal.aborted) return false;
      throw error;
    } finally {
      if (this.#control === control) this.#control = null;
    }
  }
}
