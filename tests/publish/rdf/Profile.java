// Loads ontologies as Protégé does, and prints what each holds and each way in which it is not
// OWL 2 DL. The arguments are the file that stands for GoodRelations, then the ontologies.

import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.profiles.*;

public class Profile {
    public static void main(String[] files) throws Exception {
        for (int n = 1; n < files.length; n++) {
            OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
            manager.getIRIMappers().add(imported -> IRI.create(new File(files[0])));
            File file = new File(files[n]);
            OWLOntology ontology = manager.loadOntologyFromOntologyDocument(file);
            long unparsed = ontology.getFormat().getOntologyLoaderMetaData().get()
                .getUnparsedTriples().count();
            System.out.printf(
                "%s imports=%d facts=%d unparsed=%d%n", file.getName(), ontology.imports().count(),
                ontology.getAxiomCount(AxiomType.DATA_PROPERTY_ASSERTION), unparsed);
            for (OWLProfileViolation found : new OWL2DLProfile().checkOntology(ontology).getViolations())
                System.out.println("violation: " + found);
        }
    }
}
