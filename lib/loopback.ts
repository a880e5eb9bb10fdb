/** Whether what is sent to this host, as a URL writes it, stays on the machine. */
export const isLoopback = (hostname: string): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/i.test(hostname);
