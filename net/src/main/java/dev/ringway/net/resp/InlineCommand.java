package dev.ringway.net.resp;

import dev.ringway.net.wire.ProtocolException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A command as a person types it: words, with Redis's quotes and escapes. */
final class InlineCommand {
    private final String line;
    private int at;

    private InlineCommand(String line) {
        this.line = line;
    }

    /** Returns the same command as an array of bulk strings. */
    static byte[] frame(String line) {
        return new RespWriter()
                .bulks(new InlineCommand(line).words().toArray(String[]::new))
                .toArray();
    }

    private List<String> words() {
        List<String> words = new ArrayList<>();
        while (at < line.length()) {
            if (atGap()) {
                at++;
            } else {
                words.add(word());
            }
        }
        return words;
    }

    private boolean atGap() {
        return at == line.length() || " \t\r\0".indexOf(line.charAt(at)) >= 0;
    }

    private String word() {
        StringBuilder word = new StringBuilder();
        while (!atGap()) {
            char character = line.charAt(at++);
            if (character == '"' || character == '\'') {
                readQuoted(character, word);
            } else {
                word.append(character);
            }
        }
        return word.toString();
    }

    private void readQuoted(char quote, StringBuilder word) {
        while (at < line.length()) {
            char character = line.charAt(at++);
            if (character == quote) {
                if (atGap()) {
                    return;
                }
                break;
            }
            boolean escapes = character == '\\' && at < line.length() && (quote == '"' || line.charAt(at) == quote);
            word.append(escapes ? escaped() : character);
        }
        throw new ProtocolException("unbalanced quotes in request");
    }

    private char escaped() {
        char character = line.charAt(at++);
        if (character == 'x'
                && at + 2 <= line.length()
                && line.substring(at, at + 2).chars().allMatch(HexFormat::isHexDigit)) {
            at += 2;
            return (char) HexFormat.fromHexDigits(line, at - 2, at);
        }
        int known = "nrtba".indexOf(character);
        return known < 0 ? character : "\n\r\t\b\007".charAt(known);
    }
}
