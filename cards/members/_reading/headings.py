"""The columns of a backup, and what else people call them."""

from cards.members.record import folded

HEADINGS = {
    "number": "no num id member# memberno membernumber memberid membershipnumber numero",
    "surname": "lastname familyname last nom nomdefamille",
    "given_names": "givenname firstname firstnames forename forenames first given prenom prenoms",
    "street": "address streetaddress addr adresse rue",
    "city": "town cityortown citytown cityortownname ville",
    "province": "prov provinceorterritory provinceterritory",
    "postal_code": "postcode postal zip zipcode codepostal",
    "last_fee": "lastfeedate dateoflastfee feedate feepaid lastfeepaid lastpaid dernierecotisation "
    "dateoflastreceivedmembershipfee",
    "total_donations": "total donations totaldonated totaldonation totaldesdons",
    "last_donation": "amountoflastdonation lastdonationamount lastgift dernierdon",
    "backup_format": "",
}
_FIELD_OF = {folded(h): field for field, more in HEADINGS.items() for h in [field, *more.split()]}
FIELDS = list(HEADINGS)[:-1]


def field_for(heading: str) -> str | None:
    return _FIELD_OF.get(folded(heading.partition("(")[0]).removesuffix("cad"))
