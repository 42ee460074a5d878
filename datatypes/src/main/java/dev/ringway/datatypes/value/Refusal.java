package dev.ringway.datatypes.value;

/** Ends a command that has written nothing. The message is the error for the client, and starts with its code. */
public final class Refusal extends RuntimeException {
    public Refusal(String error) {
        super(error, null, false, false);
    }

    public static Refusal syntax() {
        return new Refusal("ERR syntax error");
    }

    public static Refusal notAnInteger() {
        return new Refusal("ERR value is not an integer or out of range");
    }

    public static Refusal arity(String command) {
        return new Refusal("ERR wrong number of arguments for '" + command + "' command");
    }

    public String error() {
        return String.valueOf(getMessage());
    }
}
