package dev.vitro.runtime.format;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.FileImageOutputStream;
import javax.imageio.stream.ImageOutputStream;

/** Streams an animated GIF that loops. Frames have one size. One whose colours are not indexed is reduced to 256. */
public final class GifWriter implements AutoCloseable {
    private static final String FORMAT = "javax_imageio_gif_image_1.0";

    private final Path file;
    private final AtomicFile next;
    private final ImageOutputStream stream;
    private final ImageWriter writer =
            ImageIO.getImageWritersByFormatName("gif").next();
    private final int hundredths;
    private int frames;
    private boolean finished;

    public GifWriter(Path file, int framesPerSecond) {
        this.file = file;
        next = new AtomicFile(file);
        hundredths = Math.round(100f / framesPerSecond);
        try {
            stream = new FileImageOutputStream(next.path().toFile());
            writer.setOutput(stream);
            writer.prepareWriteSequence(null);
        } catch (IOException e) {
            next.close();
            throw FileErrors.creating(file, e);
        }
    }

    public void add(BufferedImage frame) {
        ImageWriteParam settings = writer.getDefaultWriteParam();
        settings.setProgressiveMode(ImageWriteParam.MODE_DISABLED);
        IIOMetadata metadata =
                writer.getDefaultImageMetadata(ImageTypeSpecifier.createFromRenderedImage(frame), settings);
        IIOMetadataNode root = (IIOMetadataNode) metadata.getAsTree(FORMAT);
        ((IIOMetadataNode) root.getElementsByTagName("GraphicControlExtension").item(0))
                .setAttribute("delayTime", Integer.toString(hundredths));
        // The default metadata has a web palette, which would replace the frame's own.
        Optional.ofNullable(root.getElementsByTagName("LocalColorTable").item(0))
                .ifPresent(root::removeChild);
        if (frames++ == 0) {
            root.appendChild(looping());
        }
        try {
            metadata.setFromTree(FORMAT, root);
            writer.writeToSequence(new IIOImage(frame, null, metadata), settings);
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    /** Completes the file. Closing without this leaves none. */
    public void finish() {
        try {
            writer.endWriteSequence();
            // Windows cannot rename a file that is open.
            stream.close();
            finished = true;
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
        next.commit();
    }

    @Override
    public void close() {
        try (next) {
            writer.dispose();
            if (!finished) {
                stream.close();
            }
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    private static IIOMetadataNode looping() {
        IIOMetadataNode extension = new IIOMetadataNode("ApplicationExtension");
        extension.setAttribute("applicationID", "NETSCAPE");
        extension.setAttribute("authenticationCode", "2.0");
        extension.setUserObject(new byte[] {1, 0, 0});
        IIOMetadataNode extensions = new IIOMetadataNode("ApplicationExtensions");
        extensions.appendChild(extension);
        return extensions;
    }
}
