package dev.ringway.store.peer;

/** A way in which a node keeps strangers out. Its place in this list is its bit on the wire, and its name is stored. */
public enum Protection {
    PASSWORD("a password", "'password' or 'password_file'"),
    TLS("TLS", "'tls'"),
    CLIENT_CERTS("client certificates", "'client_certs: true' under 'tls'");

    private final String words;
    private final String setting;

    Protection(String words, String setting) {
        this.words = words;
        this.setting = setting;
    }

    /** Says that a node no longer has this, and what mends that. */
    public String lost() {
        return "it has asked clients for " + words + " before, and now does not; add " + setting + " to its settings";
    }

    /** Says that a node lacks this, and what mends that. */
    public String lackedBeside(String peer) {
        return peer + " asks clients for " + words + ", and this node does not; add " + setting + " to its settings";
    }
}
