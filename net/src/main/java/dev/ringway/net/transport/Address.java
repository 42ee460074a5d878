package dev.ringway.net.transport;

/**
 * Where a socket is: a host and a port, or the path of a Unix socket.
 *
 * @param host a name, an IP address without brackets, or a path that starts with a slash
 * @param port 0 for a Unix socket
 */
public record Address(String host, int port) {
    public static Address loopback(int port) {
        return new Address("127.0.0.1", port);
    }

    /** Reads {@code host:port}, {@code [::1]:port} or {@code /path}, or throws an IllegalArgumentException. */
    public static Address parse(String text) {
        if (text.startsWith("/")) {
            return new Address(text, 0);
        }
        int colon = text.lastIndexOf(':');
        String digits = text.substring(colon + 1);
        int port = digits.matches("[0-9]{1,5}") ? Integer.parseInt(digits) : 0;
        if (colon < 1 || port < 1 || port > 65_535 || text.contains(" ")) {
            throw new IllegalArgumentException(
                    "'" + text + "' is neither host:port, with a port from 1 to 65535, nor the path of a socket");
        }
        return new Address(text.substring(0, colon).replaceFirst("^\\[(.+)]$", "$1"), port);
    }

    public static boolean isHostAndPort(String text) {
        try {
            return !parse(text).isUnix();
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    public boolean isUnix() {
        return host.startsWith("/");
    }

    @Override
    public String toString() {
        return isUnix() ? host : (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
