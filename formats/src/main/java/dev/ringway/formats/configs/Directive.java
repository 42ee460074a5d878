package dev.ringway.formats.configs;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import java.util.List;

/** One statement of an nginx or HAProxy config: a keyword and its arguments, with their quotes taken off. */
record Directive(TextFile file, int line, List<String> words) {
    /** Returns a word, or nothing past the last. */
    String word(int index) {
        return index < words.size() ? words.get(index) : "";
    }

    String keyword() {
        return word(0);
    }

    /** Returns the words from {@code index} on. */
    List<String> from(int index) {
        return words.subList(Math.min(index, words.size()), words.size());
    }

    int number(String what, String text, int least, int most) {
        if (!text.matches("[0-9]{1,10}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
            throw error(what + " must be a whole number from " + least + " to " + most);
        }
        return Integer.parseInt(text);
    }

    /** {@code keywords} must hold none of the user's values. */
    InputException notModelled(String keywords) {
        return error(InputException.quote(keywords) + " can change where keys go, and Ringway does not model it");
    }

    InputException error(String cause) {
        return file.error(line, cause);
    }

    /** Gives the place alone, as the words may hold secrets. */
    @Override
    public String toString() {
        return file + ":" + line;
    }
}
