"""The same two invented papers in each text format that Topsift reads."""

TITLES = ["Café noise and waiters’ hearing", "Sauna use and colds"]
ABSTRACTS = ["Levels reached 85 dB, or 5% more (p<0.05).", ""]
KEYWORDS = ["noise", "hearing loss", "waiters"]
T, A = TITLES, ABSTRACTS[0]

SAMPLES = {
    "RIS": f"""TY  - JOUR
TI  - {T[0]}
AU  - Brändel, Søren
AU  - Noël, Maé
PY  - 2021///
AB  - {A}
KW  - noise
hearing loss
KW  - waiters
DO  - https://doi.org/10.5555/NOISE.7
ER  -

TY  - JOUR
T1  - {T[1]}
ER  -
""",
    "MEDLINE": f"""PMID- 99000001
DP  - 2021 Mar
TI  - Café noise and
      waiters’ hearing
LID - 10.5555/noise.7 [doi]
AB  - {A}
FAU - Brändel, Søren
AU  - Brändel S
FAU - Noël, Maé
AU  - Noël M
MH  - noise
MH  - hearing
      loss
OT  - waiters

PMID- 99000002
TI  - {T[1]}
""",
    "Web of Science": f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AF Brändel, Søren
   Noël, Maé
TI {T[0]}
DE noise; hearing
   loss
ID waiters
AB {A}
PY 2021
DI 10.5555/noise.7
ER

PT J
TI {T[1]}
ER

EF
""",
    "EndNote tagged": f"""%0 Journal Article
%A Brändel, Søren
%A Noël, Maé
%T {T[0]}
%D 2021
%X Levels reached 85 dB,

or 5% more (p<0.05).

%K noise, hearing loss, waiters
%R 10.5555/noise.7

%T {T[1]}
%B Steam
""",
    "RefWorks tagged": f"""RT Journal Article
A1 Brändel, Søren;Noël, Maé
T1 {T[0]}
YR 2021
K1 noise; hearing loss; waiters
AB {A}
DO 10.5555/noise.7

RT Journal Article
T1 {T[1]}
""",
    "Cochrane Library text": f"""Record #1 of 2
ID: CN-1
AU: Brändel, Søren
AU: Noël, Maé
TI: {T[0]}
YR: 2021
KY: noise; hearing loss; waiters
DOI: 10.5555/noise.7
AB: {A}


Record #2 of 2
ID: CN-2
TI: {T[1]}
""",
    "Ovid text": f"""<1>
VN  - Ovid Technologies
UI  - 99000001
TI  - {T[0]}
SO  - Annals of Noise. 12(3):2001-9, 2021 Mar.
FA  - Brändel, Søren
FA  - Noël, Maé
MH  - noise
MH  - hearing loss
KW  - waiters
AB  - {A}
DO  - https://dx.doi.org/10.5555/noise.7

<2>
VN  - Ovid Technologies
UI  - 99000002
TI  - {T[1]}
""",
    "BibTeX": r"""% Exported by hand
@string{cafe = "Caf{\'e}"}
@ARTICLE{same key,
  author = {Br{\"a}ndel, S{\o}ren and No\"{e}l, Ma\'e},
  Title = cafe # { {noise} and
     waiters’ hearing},
  year = 2021,
  abstract = "Levels reached 85 dB, or 5% more (p<0.05).",
  keywords = {noise, hearing loss},
  keywords = {waiters},
  doi = {10.5555/noise.7},}@misc{same key, title={{Sauna use and colds}}}
""",
    "CSV": f"""Title,Abstract,Authors,Year,DOI,Keywords
{T[0]},"{A}","Brändel, Søren; Noël, Maé",2021,10.5555/noise.7,noise; hearing loss; waiters
{T[1]},[No abstract available],,,,
""",
    "TSV": f"""PT\tAF\tTI\tSO\tDE\tAB\tPY\tBP\tDI
J\tBrändel, Søren; Noël, Maé\t{T[0]}\t"Noise" Today\t{"; ".join(KEYWORDS)}\t{A}\t2021\t\t10.5555/noise.7\t
J\t\t{T[1]}\t"Steam\t\t\t\t\t\t
""",  # noqa: E501
    "JSON Lines": (
        f'{{"title": "{T[0]}", "abstract": "{A}", "authors": ["Brändel, Søren", "Noël, Maé"], '
        '"year": 2021, "doi": "10.5555/noise.7", '
        '"keywords": ["noise", "hearing loss", "waiters"]}\n'
        f'{{"title": "{T[1]}", "abstract": null}}\n'
    ),
    "PubMed XML": f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID>99000001</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>2021 Spring</MedlineDate></PubDate></JournalIssue>
</Journal><ArticleTitle><i>Café</i> noise and waiters’ hearing</ArticleTitle>
<Abstract><AbstractText>{A.replace("<", "&lt;")}</AbstractText></Abstract>
<AuthorList><Author><LastName>Brändel</LastName><ForeName>Søren</ForeName></Author>
<Author><LastName>Noël</LastName><ForeName>Maé</ForeName></Author></AuthorList></Article>
<MeshHeadingList><MeshHeading><DescriptorName>noise</DescriptorName></MeshHeading></MeshHeadingList>
<KeywordList><Keyword>hearing loss</Keyword><Keyword>waiters</Keyword></KeywordList>
</MedlineCitation><PubmedData><ReferenceList><Reference><ArticleIdList>
<ArticleId IdType="doi">10.5555/cited</ArticleId></ArticleIdList></Reference></ReferenceList>
<ArticleIdList><ArticleId IdType="doi">10.5555/noise.7</ArticleId></ArticleIdList></PubmedData>
</PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>99000002</PMID>
<Book><BookTitle>{T[1]}</BookTitle></Book></BookDocument></PubmedBookArticle>
</PubmedArticleSet>
""",
    "EndNote XML": f"""<?xml version="1.0" encoding="UTF-8"?><xml><records>
<record><contributors><authors><author><style>Brändel, Søren</style></author>
<author>Noël, Maé</author></authors></contributors>
<titles><title><style>Café</style><style> noise and&#xB;waiters’ hearing</style></title></titles>
<keywords><keyword>noise</keyword><keyword>hearing loss</keyword><keyword>waiters</keyword>
</keywords><dates><year>2021</year></dates><abstract>{A.replace("<", "&lt;")}</abstract>
<electronic-resource-num>10.5555/noise.7</electronic-resource-num></record>
<record><titles><title>{T[1]}</title></titles></record></records></xml>
""",
}
