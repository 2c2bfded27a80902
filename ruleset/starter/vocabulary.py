"""The headings that designers give their columns, in the form that `ids.loose` gives."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# The likelier ones come first.
NAMES = _words("""
    name card_name cardname card_title title card common_name english_name
    nom nombre nome naam namn nazwa název karte kartenname carte carta titel titre título
    название имя карта назва όνομα نام نام_کارت اسم الاسم کارت שם नाम
    名前 名称 名稱 名字 カード名 卡名 卡牌名称 이름 카드명
""")
NOT_NAMES = _words("file filename image art artist set deck player user designer author expansion")
COPIES = _words("""
    copies qty quantity count card_count in_deck of_copies of_cards number_of_copies
    number_of_cards number_in_deck no_of_copies no_of_cards num_copies num_cards copies_in_deck
    deck_count cards_in_deck copy_count qty_in_deck how_many
    anzahl menge quantité exemplaires cantidad copias quantità quantidade aantal antal ilość
    количество кол_во تعداد 枚数 数量 數量 张数 수량 매수
""")
PERHAPS_COPIES = _words("num amount amt freq frequency")
COSTS = _words(
    "cost costs price mana kosten coût cout coste costo custo цена стоимость هزینه コスト 费用"
)
POINTS = _words("""
    points point vp vps victory score prestige value worth power attack atk strength rank cost price
    punkte puntos очки امتیاز
""")
CATEGORIES = _words("""
    type types kind kinds subtype subtypes supertype category class colour colours color colors suit
    rarity faction tribe race element set expansion deck keywords tags traits habitat family age era
    typ farbe couleur tipo тип نوع 種類 类型
""")
PROSE = _words("""
    text rules rule description desc effect effects ability abilities flavor flavour lore quote
    note notes comment comments remarks artist illustrator url link описание текст متن توضیح 効果
""")
KNOWN = frozenset((*NAMES, *COPIES, *COSTS, *POINTS, *CATEGORIES, *PROSE, "id", "num", "level"))
