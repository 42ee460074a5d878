package dev.ringway.simulation.variant;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringway.simulation.run.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** A second copy of the protocol and the simulation, in memory, with a variant's edits compiled in. */
public final class BrokenBuild extends ClassLoader {
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();

    private final Map<String, ByteArrayOutputStream> patched = new HashMap<>();

    /** The first seed whose history was not linearizable, and why. */
    public record Catch(long seed, String explanation) {}

    public BrokenBuild(Variant variant, Path checkout) {
        super(BrokenBuild.class.getClassLoader());
        List<JavaFileObject> sources = new ArrayList<>();
        variant.patch(checkout).forEach((file, text) -> sources.add(source(file, text)));
        StringWriter errors = new StringWriter();
        List<String> options = List.of("-proc:none", "-classpath", System.getProperty("java.class.path"));
        try (JavaFileManager files = inMemory()) {
            if (!COMPILER.getTask(errors, files, null, options, null, sources).call()) {
                throw new IllegalStateException("the variant \"" + variant + "\" does not compile:\n" + errors);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Tries the seeds from {@code first} up to but not including {@code end}, until one shows the damage. */
    public Optional<Catch> hunt(long first, long end) {
        try {
            Method anomaly = loadClass(Run.class.getName()).getMethod("anomaly", long.class);
            for (long seed = first; seed < end; seed++) {
                Optional<?> found = (Optional<?>) anomaly.invoke(null, seed);
                if (found.isPresent()) {
                    return Optional.of(new Catch(seed, found.get().toString()));
                }
            }
            return Optional.empty();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the broken build does not run", e);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("dev.ringway.replication.") && !name.startsWith("dev.ringway.simulation.")) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        ByteArrayOutputStream compiled = patched.get(name);
        try (InputStream original = getResourceAsStream(name.replace('.', '/') + ".class")) {
            byte[] bytes = compiled != null ? compiled.toByteArray() : original.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private static JavaFileObject source(Path file, String text) {
        return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        };
    }

    private JavaFileManager inMemory() {
        return new ForwardingJavaFileManager<JavaFileManager>(COMPILER.getStandardFileManager(null, null, UTF_8)) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("memory:///" + name), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return patched.computeIfAbsent(name, any -> new ByteArrayOutputStream());
                    }
                };
            }
        };
    }
}
