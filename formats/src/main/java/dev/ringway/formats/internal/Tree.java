package dev.ringway.formats.internal;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.dataformat.yaml.YAMLFactory;
import tools.jackson.dataformat.yaml.YAMLParser;

/**
 * A value in a JSON or YAML document that remembers its line, which Jackson's own trees do not. Asking it for what it
 * is not throws an {@link InputException} with that line.
 */
public final class Tree {
    private final String file;
    private final int line;
    private final String label;
    private @Nullable String text;
    private @Nullable List<Tree> items;
    private @Nullable Map<String, Tree> fields;

    private Tree(String file, int line, String label, JsonParser parser) {
        this.file = file;
        this.line = line;
        this.label = label;
        if (parser instanceof YAMLParser yaml && yaml.isCurrentAlias()) {
            // The parser would hand over the anchor's name as if it were the value.
            throw error("YAML aliases are not supported; write the value out, or quote it if it starts with *");
        }
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            fields = readFields(file, parser);
        } else if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Tree> read = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                read.add(new Tree(file, lineOf(parser), "an item of " + label, parser));
            }
            items = Collections.unmodifiableList(read);
        } else if (parser.currentToken() != JsonToken.VALUE_NULL) {
            text = parser.getString();
        }
    }

    private static Map<String, Tree> readFields(String file, JsonParser parser) {
        Map<String, Tree> read = new LinkedHashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            int line = lineOf(parser);
            parser.nextToken();
            if (read.put(name, new Tree(file, line, InputException.quote(name), parser)) != null) {
                throw new InputException(file, line, InputException.quote(name) + " is given twice");
            }
        }
        return Collections.unmodifiableMap(read);
    }

    private static int lineOf(JsonParser parser) {
        return parser.currentTokenLocation().getLineNr();
    }

    /** Parses a file that holds exactly one document. */
    public static Tree parse(TokenStreamFactory syntax, TextFile file) {
        try (JsonParser parser = syntax.createParser(ObjectReadContext.empty(), file.text())) {
            if (parser.nextToken() == null) {
                throw file.error(1, "it is empty");
            }
            Tree root = new Tree(file.name(), lineOf(parser), "the document", parser);
            if (parser.nextToken() != null) {
                throw file.error(lineOf(parser), "more text follows the end of the document");
            }
            return root;
        } catch (JacksonException e) {
            int line = e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr());
            if (e.getCause() instanceof MarkedYamlEngineException marked) {
                line = marked.getProblemMark().map(mark -> mark.getLine() + 1).orElse(line);
            }
            // YAML's errors quote the source, which may hold a password.
            String cause = syntax instanceof YAMLFactory
                    ? "check the indentation, and quote any value that holds punctuation"
                    : String.valueOf(e.getOriginalMessage()).lines().findFirst().orElse("");
            throw file.error(line, "it is not valid " + syntax.getFormatName() + ": " + cause);
        }
    }

    /** Parses one YAML document. Aliases are refused, and no error quotes a value. */
    public static Tree parseYaml(TextFile file) {
        return parse(new YAMLFactory(), file);
    }

    public int line() {
        return line;
    }

    /** Returns the text of a string, a number or a truth value. */
    public String text() {
        if (text == null) {
            throw error(label + " must be a single value");
        }
        return text;
    }

    public long wholeNumber(long least, long most) {
        try {
            long number = Long.parseLong(text());
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Reported below, with the range.
        }
        throw error(label + " must be a whole number from " + least + " to " + most);
    }

    public double number() {
        return Numbers.decimal(text()).orElseThrow(() -> error(label + " must be a number of 0 or more"));
    }

    public boolean isList() {
        return items != null;
    }

    public List<Tree> items() {
        if (items == null) {
            throw error(label + " must be a list");
        }
        return items;
    }

    /** Returns an object's fields in the order written. */
    public Map<String, Tree> fields() {
        if (fields == null) {
            throw error(label + " must be a set of named fields");
        }
        return fields;
    }

    public Tree field(String name) {
        return optional(name).orElseThrow(() -> error(label + " lacks '" + name + "'"));
    }

    public Optional<Tree> optional(String name) {
        return Optional.ofNullable(fields().get(name));
    }

    /** Refuses any field but these, so that a typo does not pass. */
    public void allowOnly(String... names) {
        fields().forEach((name, value) -> {
            if (!List.of(names).contains(name)) {
                throw value.error("unknown field " + value.label + "; expected " + String.join(", ", names));
            }
        });
    }

    public InputException error(String cause) {
        return new InputException(file, line, cause);
    }
}
