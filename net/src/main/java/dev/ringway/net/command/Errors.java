package dev.ringway.net.command;

import dev.ringway.net.resp.Request;

/** Errors in the words of Redis and Valkey, which clients match on. */
public final class Errors {
    public static final String SYNTAX = "ERR syntax error";
    public static final String NOT_AN_INTEGER = "ERR value is not an integer or out of range";
    public static final String EXEC_ABORTED = "EXECABORT Transaction discarded because of previous errors.";

    private static final int LONGEST_QUOTE = 128;

    private Errors() {}

    public static String unknownCommand(Request request) {
        StringBuilder arguments = new StringBuilder();
        for (int i = 1; i < request.count() && arguments.length() < LONGEST_QUOTE; i++) {
            String argument = request.excerpt(i);
            int room = Math.min(argument.length(), LONGEST_QUOTE - arguments.length());
            arguments.append('\'').append(argument, 0, room).append("' ");
        }
        return "ERR unknown command '" + request.excerpt(0) + "', with args beginning with: " + arguments;
    }

    public static String unknownSubcommand(Command command, Request request) {
        return "ERR unknown subcommand '" + request.excerpt(1) + "'. Try " + command.name() + " HELP.";
    }

    /** {@code label} is such as {@code get} or {@code client|id}. */
    public static String wrongArity(String label) {
        return "ERR wrong number of arguments for '" + label + "' command";
    }
}
