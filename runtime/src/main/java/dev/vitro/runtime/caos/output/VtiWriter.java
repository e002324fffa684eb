package dev.vitro.runtime.caos.output;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.picture.Cells;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.StringJoiner;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes fields as the cell data of a VTK image, which ParaView opens. The values follow the XML as raw bytes. */
final class VtiWriter {
    private final Axes axes;
    private final Box box;
    private final Map<String, Cells> fields;

    /** The box has one position along each axis past the third. */
    VtiWriter(Axes axes, Box box, Map<String, Cells> fields) {
        this.axes = axes;
        this.box = box;
        this.fields = fields;
    }

    void write(OutputStream out) throws IOException {
        out.write(header().getBytes(StandardCharsets.UTF_8));
        double[] values = new double[Cells.RUN];
        ByteBuffer bytes = ByteBuffer.allocate(Cells.RUN * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (Cells cells : fields.values()) {
            out.write(bytes.clear().putLong(box.cells() * cells.type().bytes()).array(), 0, Long.BYTES);
            for (Box run : Cells.runs(box)) {
                cells.read(run, values);
                Encoding.put(cells.type(), values, run.extent(0), bytes.clear());
                out.write(bytes.array(), 0, bytes.position());
            }
        }
        out.write("\n</AppendedData></VTKFile>\n".getBytes(StandardCharsets.UTF_8));
    }

    private String header() throws IOException {
        StringJoiner extent = new StringJoiner(" ");
        StringJoiner origin = new StringJoiner(" ");
        for (int axis = 0; axis < 3; axis++) {
            extent.add("0 " + (axis < box.rank() ? box.extent(axis) : 0));
            // A cell's centre lies at its coordinates.
            origin.add(axis < axes.rank() ? Double.toString(axes.get(axis).first() - 0.5 + box.start(axis)) : "0");
        }
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument();
            start(xml, "VTKFile", "type", "ImageData", "version", "1.0");
            xml.writeAttribute("byte_order", "LittleEndian");
            xml.writeAttribute("header_type", "UInt64");
            start(xml, "ImageData", "WholeExtent", extent.toString(), "Origin", origin.toString(), "Spacing", "1 1 1");
            start(xml, "Piece", "Extent", extent.toString());
            start(xml, "CellData", "Scalars", fields.keySet().iterator().next());
            long offset = 0;
            for (Map.Entry<String, Cells> field : fields.entrySet()) {
                Type type = field.getValue().type();
                start(xml, "DataArray", "Name", field.getKey(), "type", nameOf(type), "format", "appended");
                xml.writeAttribute("offset", Long.toString(offset));
                xml.writeEndElement();
                offset += Long.BYTES + box.cells() * type.bytes();
            }
            xml.writeEndElement();
            xml.writeEndElement();
            xml.writeEndElement();
            start(xml, "AppendedData", "encoding", "raw");
            xml.writeCharacters("\n_");
            xml.flush();
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
        return text.toString();
    }

    private static void start(XMLStreamWriter xml, String element, String... attributes) throws XMLStreamException {
        xml.writeCharacters("\n");
        xml.writeStartElement(element);
        for (int i = 0; i < attributes.length; i += 2) {
            xml.writeAttribute(attributes[i], attributes[i + 1]);
        }
    }

    private static String nameOf(Type type) {
        return type.isReal() ? "Float" + Byte.SIZE * type.bytes() : type.bytes() == 1 ? "UInt8" : "Int32";
    }
}
