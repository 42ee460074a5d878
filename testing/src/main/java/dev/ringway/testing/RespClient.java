package dev.ringway.testing;

import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Redis client that sends only what it is told to, and shares no code with the product. */
public final class RespClient extends Wire {
    public RespClient(int port) {
        super(port);
    }

    public RespClient(Socket socket) {
        super(socket);
    }

    /** Returns the frame of a command, with each argument's text. */
    public static String frame(Object... arguments) {
        StringBuilder frame = new StringBuilder("*" + arguments.length + "\r\n");
        for (Object argument : arguments) {
            String text = argument.toString();
            frame.append('$').append(text.length()).append("\r\n").append(text).append("\r\n");
        }
        return frame.toString();
    }

    public void send(Object... arguments) {
        write(frame(arguments));
    }

    /** Sends a command and returns {@link #readValue}. */
    public @Nullable Object call(Object... arguments) {
        send(arguments);
        return readValue();
    }

    /** Sends a command and returns its value as text, which is {@code null} for a null. */
    public String text(Object... arguments) {
        return String.valueOf(call(arguments));
    }

    /** Returns one of the figures in Ringway's {@code INFO}. It leaves out the keyspace, which makes work. */
    public long info(String name) {
        return text("info", "server", "clients", "memory", "stats", "ringway")
                .lines()
                .filter(line -> line.startsWith(name + ":"))
                .mapToLong(line -> Long.parseLong(line.substring(name.length() + 1)))
                .findAny()
                .orElseThrow();
    }

    /** Sends a command and returns its reply byte for byte. */
    public String raw(Object... arguments) {
        send(arguments);
        return readRaw();
    }

    /** Sends the commands in one write and returns their values. */
    public List<@Nullable Object> pipeline(List<? extends List<?>> commands) {
        StringBuilder frames = new StringBuilder();
        commands.forEach(command -> frames.append(frame(command.toArray())));
        write(frames.toString());
        return values(commands.size(), new StringBuilder());
    }

    /** Reads a string, a long, a null, or a list for any aggregate. An error is a string that keeps its minus sign. */
    public @Nullable Object readValue() {
        return value(new StringBuilder());
    }

    public String readRaw() {
        StringBuilder raw = new StringBuilder();
        value(raw);
        return raw.toString();
    }

    private @Nullable Object value(StringBuilder raw) {
        String line = readLine();
        raw.append(line).append("\r\n");
        String rest = line.substring(1);
        return switch (line.charAt(0)) {
            case '-' -> line;
            case '_' -> null;
            case ':' -> Long.valueOf(rest);
            case '+', ',', '#', '(' -> rest;
            case '$', '=', '!' -> rest.equals("-1") ? null : string(Integer.parseInt(rest), raw);
            case '*', '~', '>' -> rest.equals("-1") ? null : values(Integer.parseInt(rest), raw);
            case '%' -> values(2 * Integer.parseInt(rest), raw);
            default -> throw new AssertionError("not RESP: " + line);
        };
    }

    private String string(int length, StringBuilder raw) {
        String text = read(length + 2);
        raw.append(text);
        return text.substring(0, length);
    }

    private List<@Nullable Object> values(int count, StringBuilder raw) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            values.add(value(raw));
        }
        return values;
    }
}
