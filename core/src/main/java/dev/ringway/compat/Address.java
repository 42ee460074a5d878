package dev.ringway.compat;

import java.util.regex.Pattern;

/**
 * A node's address, split as it was written.
 *
 * @param port its digits, or empty if it has none
 */
record Address(String host, String port) {
    static final int MEMCACHED_PORT = 11_211;

    private static final Pattern PORT = Pattern.compile("[0-9]{1,9}");

    static Address of(String address) {
        int colon = address.lastIndexOf(':');
        String port = address.substring(colon + 1);
        return colon > 0 && PORT.matcher(port).matches()
                ? new Address(address.substring(0, colon), port)
                : new Address(address, "");
    }

    /** Returns {@code host:port}, or the host alone on that port. */
    String without(int usualPort) {
        return port.isEmpty() || Integer.parseInt(port) == usualPort ? host : host + ":" + port;
    }
}
