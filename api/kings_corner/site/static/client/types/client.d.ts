import type { Operations, Problem as ProblemBody } from "#api";
export type Store = {
    get(name: string): string;
    set(name: string, text: string): void;
};
export type Settings = {
    /**
     * Where the service is. By default, the page's own origin.
     */
    url?: string;
    /**
     * A seat token, a guest token or a JWT.
     */
    token?: string;
    apiKey?: string;
    /**
     * Without one, nothing is resumed after a restart.
     */
    store?: Store;
    /**
     * Called after each try.
     */
    onConnection?: (isOnline: boolean) => void;
    /**
     * Whether a request should outlive the page.
     */
    isClosing?: () => boolean;
};
export type CallOptions = {
    /**
     * Keeps the request in the store under this name until it is answered.
     */
    saveAs?: string;
    /**
     * The idempotency key. By default, each POST gets a fresh one.
     */
    key?: string;
    /**
     * How long one try may take; 8 by default.
     */
    seconds?: number;
    /**
     * Makes one try only, and throws whatever stops it.
     */
    once?: boolean;
    signal?: AbortSignal;
};
/**
 * Where an app keeps what must outlive it. `get` gives "" for a name that has nothing.
 * @typedef {{ get(name: string): string, set(name: string, text: string): void }} Store
 */
/**
 * @typedef {object} Settings
 * @property {string} [url] Where the service is. By default, the page's own origin.
 * @property {string} [token] A seat token, a guest token or a JWT.
 * @property {string} [apiKey]
 * @property {Store} [store] Without one, nothing is resumed after a restart.
 * @property {(isOnline: boolean) => void} [onConnection] Called after each try.
 * @property {() => boolean} [isClosing] Whether a request should outlive the page.
 */
/**
 * @typedef {object} CallOptions
 * @property {string} [saveAs] Keeps the request in the store under this name until it is answered.
 * @property {string} [key] The idempotency key. By default, each POST gets a fresh one.
 * @property {number} [seconds] How long one try may take; 8 by default.
 * @property {boolean} [once] Makes one try only, and throws whatever stops it.
 * @property {AbortSignal} [signal]
 */
/** A refusal, which no retry would cure. */
export declare class Problem extends Error {
    status: number;
    code: string;
    params: import("#api").ProblemParams;
    errors: import("#api").FieldError[];
    requestId: string | undefined;
    /** @param {ProblemBody} body */
    constructor(body: ProblemBody);
}
/**
 * For a `catch`: a refusal goes to `handle`, and any other error is thrown again.
 * @template [T=undefined]
 * @param {(problem: Problem) => T} [handle]
 * @returns {(error: unknown) => T}
 */
export declare function ifRefused<T = undefined>(handle?: (problem: Problem) => T): (error: unknown) => T;
export declare class Client {
    #private;
    settings: Settings;
    /** @param {Settings} [settings] */
    constructor(settings?: Settings);
    /**
     * A client like this one, with another token.
     * @param {string} token
     */
    as(token: string): Client;
    /**
     * Calls an operation, and repeats it with the same key until it is answered.
     * @template {keyof Operations} Name
     * @param {Name} name Its operation ID.
     * @param {Operations[Name]["args"]} [args] Its path and query parameters, and its `body`.
     * @param {CallOptions} [options]
     * @returns {Promise<Operations[Name]["answer"]>}
     * @throws {Problem}
     */
    call<Name extends keyof Operations>(name: Name, args?: Operations[Name]["args"], options?: CallOptions): Promise<Operations[Name]["answer"]>;
    /**
     * Finishes the request that was saved under this name and never answered, if there is one.
     * @param {string} saveAs
     * @param {number} [withinMs] An older request is dropped.
     * @returns {Promise<unknown>}
     */
    resume(saveAs: string, withinMs?: number): Promise<unknown>;
    /**
     * Milliseconds until one of the service's times, even if this device's clock is wrong.
     * @param {string} time
     */
    until(time: string): number;
}
/**
 * A refusal that is not the service's own, such as a proxy's page, gets the code `http_error`.
 * @param {Response} response
 * @param {string} text
 */
export declare function problemOf({ headers, status, statusText }: Response, text: string): Problem;
/** @param {number} ms */
export declare const sleep: (ms: number) => Promise<any>;
/** Not `crypto.randomUUID`, which a page lacks on plain HTTP, as on a family's own network. */
export declare function freshKey(): string;
