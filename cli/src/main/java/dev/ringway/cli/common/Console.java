package dev.ringway.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.formats.InputException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** A command's streams, always in UTF-8: results go to standard output, and all else to standard error. */
public final class Console {
    private final InputStream in;
    private final Output out;
    private final PrintStream err;
    private final boolean terminal;

    /** {@code terminal} says whether a person watches standard error. */
    public Console(InputStream in, OutputStream out, OutputStream err, boolean terminal) {
        this.in = in;
        this.out = new Output(out);
        this.err = new PrintStream(err, true, UTF_8);
        this.terminal = terminal;
    }

    /** Returns the process's streams. Java cannot tell whether standard error is a terminal, so the launcher says. */
    public static Console system() {
        return new Console(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                Boolean.getBoolean("ringway.terminal"));
    }

    public InputStream in() {
        return in;
    }

    /** Returns standard output, unbuffered. */
    public Output out() {
        return out;
    }

    /** Writes a result. */
    public void print(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        out.write(bytes, 0, bytes.length);
    }

    /** Writes a line that is no result. */
    public void say(String line) {
        err.println(InputException.printable(line));
    }

    public void warn(String warning) {
        say("ringway: warning: " + warning);
    }

    public void error(String message) {
        say("ringway: " + message);
    }

    boolean isTerminal() {
        return terminal;
    }

    /** Replaces the terminal's last line. */
    void redraw(String line) {
        err.print("\r\033[K" + line);
    }

    /** Standard output, where a failed write ends the command. {@code System.out} would hide a full disk. */
    public static final class Output extends OutputStream {
        private final OutputStream target;

        private Output(OutputStream target) {
            this.target = target;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                target.write(bytes, offset, length);
            } catch (IOException e) {
                throw "Broken pipe".equals(e.getMessage())
                        ? CommandFailure.readerGone()
                        : CommandFailure.failed("cannot write the output: " + e.getMessage());
            }
        }
    }
}
