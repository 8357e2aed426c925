"""A kind's plural as controller-gen forms it, mistakes included: a CRD's name depends on it.

Upstream: github.com/gobuffalo/flect
"""

import re


def _pairs(table: str) -> dict[str, str]:
    """`singular:plural`, or one word where they are the same."""
    return {entry.partition(":")[0]: entry.rpartition(":")[2] for entry in table.split()}


# Irregular words, which also count as endings. The first that matches decides.
_IRREGULAR = _pairs("""
    graffiti shoe:shoes formula:formulas agenda:agendas pretorium:pretoriums cookie:cookies
    movie:movies move:moves hive:hives chive:chives thief:thieves hoof:hoofs dwarf:dwarfs rice
    news money jeans information equipment tomato:tomatoes potato:potatoes buffalo:buffaloes
    topaz:topazes ache:aches pause:pauses muse:muses misuse:misuses house:houses fuse:fuses
    excuse:excuses cruse:cruses clause:clauses cause:causes abuse:abuses vedalia:vedalias
    basis:bases base:bases testis:testes thesis:theses oasis:oases genesis:geneses
    ellipsis:ellipses crisis:crises helix:helices radix:radices appendix:appendices
    vortex:vortices vertex:vertices latex:latices index:indices codex:codices apex:apices
    uva:uvae praecava:praecavae postcava:postcavae larva:larvae vita:vitae minutia:minutiae
    differentia:differentiae vertebra:vertebrae alumna:alumnae genus:genera corpus:corpora
    syllabus:syllabi radius:radii octopus:octupuses nucleus:nuclei locus:loci focus:foci
    coccus:cocci cactus:cacti bacillus:bacilli alumnus:alumni quota:quotas
    curriculum:curriculums symposium:symposia auditorium:auditoria aquarium:aquaria
    stadium:stadiums medium:media media taxon:taxa phenomenon:phenomena noumenon:noumena
    mitochondrion:mitochondria lexicon:lexica ganglion:ganglia criterion:criteria bureau:bureaus
    fabliau:fabliaux adieu:adieux person:people woman:women tooth:teeth mouse:mice human:humans
    man:men goose:geese foot:feet child:children you tuna trout swine species shrimp sheep
    series salmon police moose fish deer chassis blues bison beef aircraft
""")
_WHOLE_WORDS = _IRREGULAR | _pairs("""
    ox:oxen louse:lice die:dice axis:axes alias:aliases use:uses toe:toes ID:IDs
""")
_ENDINGS = _pairs("""
    tive:tives eaf:eaves oaf:oaves afe:aves arf:arves rfe:rves rf:rves lf:lves fe:ves ay:ays
    ey:eys oy:oys quy:quies uy:uys y:ies eau:eaux bula:bulae dula:bulae lula:bulae nula:bulae
    vula:bulae hedron:hedra ium:ia seum:seums eum:ea oum:oa stracum:straca dum:da elum:ela
    ilum:ila olum:ola ulum:ula llum:lla ylum:yla imum:ima ernum:erna gnum:gna brum:bra crum:cra
    terum:tera serum:sera trum:tra antum:anta atum:ata entum:enta etum:eta itum:ita otum:ota
    utum:uta ctum:cta ovum:ova trix:trices iasis:iases mesis:meses kinesis:kineses resis:reses
    gnosis:gnoses opsis:opses ysis:yses ouse:ouses lause:lauses us:uses ch:ches io:ios sh:shes
    ss:sses ez:ezzes iz:izzes tz:tzes zz:zzes ano:anos lo:los to:tos oo:oos o:oes x:xes S:Ses
""")
# Left as they are, like the plurals above.
_OTHER_PLURALS = _pairs("""
    adieus alumnuses apexes appendixes aquariums auditoriums beefs buffalos bureaux cactuses
    codexes corpuses curricula dwarves fishes focuses formulae ganglions helixes hooves indexes
    latexes lexicons locuses mitochondrions nucleuses octopi radiuses radixes salmons shrimps
    stadia swines symposiums trouts tunas vertexes vortexes
""")
_PLURALS = {*_WHOLE_WORDS.values(), *_OTHER_PLURALS} - {"blues", "ellipses"}
_ACRONYMS = _pairs("""
    ACK ACL ADSL AES ANSI API ARP ATM BGP BSS CCITT CHAP CIDR CIR CLI CMOS CPE CPU CRC CRT CSMA
    DCE DEC DES DHCP DMI DNS DRAM DSL DSLAM DTE EHA EIA EIGRP EOF ESS FCC FCS FDDI FTP GBIC
    GEPOF HDLC HTML HTTP HTTPS IANA ICMP ID IDF IDS IEEE IETF IMAP IP IPS ISDN ISP JSON JWT LACP
    LAN LAPB LAPF LLC MAC MC MDF MIB MPLS MTU NAC NAT NBMA NIC NRZ NRZI NVRAM OK OSI OSPF OUI
    PAP PAT PC PCM PDU PIM POP3 POTS PPP PPTP PTT PVST RAM RARP RCP RFC RIP RLL ROM RSTP RTP
    SDLC SFD SFP SLARP SLIP SMTP SNA SNAP SNMP SOF SQL SRAM SSH SSID STP SYN TDM TFTP TIA TOFU
    UDP URI URL USB UTF8 UTP UUID VC VLAN VLSM VPN W3C WAN WEP WPA WWW
""")


def plural(kind: str) -> str:
    return _plural(kind).lower()


def _plural(kind: str) -> str:
    word = _last_word(kind)
    if kind in _WHOLE_WORDS:
        return _WHOLE_WORDS[kind]
    if kind in _PLURALS or word.lower() in _PLURALS:
        return kind
    # An acronym was put in capitals, so `Dns` does not end with its own last word and keeps it.
    stem = kind.removesuffix(word)
    if word.lower() in _WHOLE_WORDS:
        return stem + _WHOLE_WORDS[word.lower()]
    for singular, many in (*_IRREGULAR.items(), *_ENDINGS.items()):
        if word.endswith(many):
            return stem + word
        if word.endswith(singular):
            return stem + word.removesuffix(singular) + many
    return kind if word.lower().endswith("s") else f"{kind}s"


def _last_word(kind: str) -> str:
    if kind.upper() in _ACRONYMS:
        return kind.upper()
    word = ""
    for letter in re.split("_+", kind.rstrip("_"))[-1]:
        if letter.isupper() and (not word[-1:].isupper() or word.upper() in _ACRONYMS):
            word = ""
        word += letter
    return word.upper() if word.upper() in _ACRONYMS else word
