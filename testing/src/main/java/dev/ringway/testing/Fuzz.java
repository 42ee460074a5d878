package dev.ringway.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/**
 * Feeds a parser seeded mutations of valid inputs. {@code -Dfuzz.scale=1000} runs that many times as long, and
 * {@code -Dfuzz.seed} picks other mutations.
 */
public final class Fuzz {
    private Fuzz() {}

    /** Fails, with the input in Base64, if {@code target} throws for any of about {@code rounds} inputs. */
    public static void run(List<byte[]> samples, int rounds, Consumer<byte[]> target) {
        Random random = new Random(Long.getLong("fuzz.seed", 1));
        List<String> texts =
                samples.stream().map(sample -> new String(sample, ISO_8859_1)).toList();
        for (long round = 0; round < rounds * Long.getLong("fuzz.scale", 1); round++) {
            StringBuilder text = new StringBuilder(texts.get(random.nextInt(texts.size())));
            for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
                mutate(text, texts.get(random.nextInt(texts.size())), random);
            }
            byte[] input = text.toString().getBytes(ISO_8859_1);
            try {
                target.accept(input);
            } catch (RuntimeException | AssertionError | StackOverflowError e) {
                throw new AssertionError(
                        "failed on the Base64 input " + Base64.getEncoder().encodeToString(input), e);
            }
        }
    }

    private static void mutate(StringBuilder text, String donor, Random random) {
        int at = random.nextInt(text.length() + 1);
        int from = random.nextInt(donor.length() + 1);
        String piece = donor.substring(from, Math.min(donor.length(), from + 1 + random.nextInt(12)));
        switch (random.nextInt(7)) {
            case 0 -> text.delete(at, at + 1 + random.nextInt(8));
            case 1 -> text.insert(at, piece);
            case 2 -> text.replace(at, at + piece.length(), piece);
            case 3 -> text.insert(at, (char) random.nextInt(random.nextBoolean() ? 128 : 256));
            case 4 -> text.insert(at, random.nextLong() >> random.nextInt(64));
            case 5 -> text.insert(at, piece.repeat(random.nextInt(40)));
            default -> text.setLength(at);
        }
    }
}
