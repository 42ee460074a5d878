package dev.ringway.cli.store;

import static dev.ringway.report.page.Words.count;

import dev.ringway.cli.common.CommandFailure;
import dev.ringway.cli.common.Console;
import dev.ringway.cli.common.Progress;
import dev.ringway.formats.InputException;
import dev.ringway.report.Json;
import dev.ringway.store.client.ServerException;
import dev.ringway.store.transfer.Onlooker;
import dev.ringway.store.transfer.Tally;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Reports a restore or an import. Keys that are left out are named as they are found, since there may be millions. */
final class LoadReport implements Onlooker {
    private final Console console;
    private final List<String> doubts;
    private final Progress progress;
    private final @Nullable JsonGenerator json;

    /**
     * Starts the report, and progress towards {@code bytes}, or -1 if that is unknown.
     *
     * @param doubts what the transfer cannot check, in sentences
     */
    LoadReport(Console console, boolean asJson, String task, long bytes, List<String> doubts) {
        this.doubts = doubts;
        this.console = console;
        progress = new Progress(console, task, bytes);
        json = asJson ? Json.open(console.out()) : null;
        if (json != null) {
            json.writeStartObject();
            json.writeArrayPropertyStart("left_out");
        }
    }

    /**
     * Runs a transfer, and returns the exit status, which is 0 only if nothing was left out.
     *
     * @param omissions what else the transfer does not take, in sentences
     */
    int of(Function<Onlooker, Tally> transfer, List<String> omissions) {
        Tally tally;
        try (progress) {
            tally = transfer.apply(this);
        } catch (ServerException e) {
            throw CommandFailure.failed(
                    e.getMessage() + ". The keys written so far stay, and the same command can be run again");
        }
        List<String> warnings =
                Stream.concat(omissions.stream(), doubts.stream()).toList();
        if (json == null) {
            console.print(summary(tally));
            warnings.forEach(sentence -> console.print(sentence + "\n"));
        } else {
            json.writeEndArray();
            json.writeNumberProperty("written", tally.written());
            json.writeNumberProperty("present", tally.present());
            json.writeNumberProperty("expired", tally.expired());
            json.writeNumberProperty("differing", tally.differing());
            json.writeNumberProperty("unfit", tally.unfit());
            Json.strings(json, "warnings", warnings);
            json.writeEndObject();
            json.writeRaw('\n');
            json.close();
        }
        return tally.leftOut() == 0 && omissions.isEmpty() ? 0 : CommandFailure.FAILED;
    }

    private static String summary(Tally tally) {
        List<String> lines = new ArrayList<>(List.of("Wrote " + count(tally.written(), "key") + "."));
        if (tally.present() > 0) {
            lines.add("The store had " + count(tally.present(), "key") + " already, with the same value and expiry.");
        }
        if (tally.expired() > 0) {
            lines.add(count(tally.expired(), "key") + " had expired.");
        }
        if (tally.differing() > 0) {
            lines.add("Left out " + count(tally.differing(), "key")
                    + " that the store has with another value or expiry; --replace overwrites.");
        }
        if (tally.unfit() > 0) {
            lines.add("Left out " + count(tally.unfit(), "key") + " that the store cannot hold.");
        }
        return String.join("\n", lines) + "\n";
    }

    @Override
    public void reached(long bytes) {
        progress.reach(bytes);
    }

    @Override
    public void leftOut(byte[] key, String reason) {
        if (json == null) {
            console.print(quoted(key) + "\t" + InputException.printable(reason) + "\n");
        } else {
            json.writeStartObject();
            json.writeStringProperty("key", escaped(key));
            json.writeStringProperty("reason", reason);
            json.writeEndObject();
        }
    }

    private static String quoted(byte[] key) {
        return '"' + escaped(key).replace("\"", "\\\"") + '"';
    }

    /** Writes any bytes as redis-cli reads them. */
    private static String escaped(byte[] key) {
        StringBuilder text = new StringBuilder();
        for (byte next : key) {
            if (next < ' ' || next > '~') {
                text.append("\\x").append(HexFormat.of().toHexDigits(next));
            } else {
                text.append(next == '\\' ? "\\" : "").append((char) next);
            }
        }
        return text.toString();
    }
}
